"""Holds the main loops of the GPU's kernels to their budgets of instructions.

    python3 scripts/loop_budgets.py BUDGETS FATBIN_FOLDER

Without a GPU, these counts are the best guide to speed that there is. A turn is a way from the
target of a backward branch to that branch. A loop may hold slow ways for the edges of a matrix, so
what counts is a kernel's shortest turn that does the work which its budget names. An inner loop is
passed once. cuobjdump and nvdisasm must be on the PATH.
"""

from __future__ import annotations

import math
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# As in "/*01a0*/  @!P0 BRA 0x1e0 ;".
LINE = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(@\S+\s+)?([^;]+);")
BRANCH = re.compile(r"BRA\b(.*)0x([0-9a-f]+)\s*$")
INSTRUCTION_BYTES = 16


@dataclass(frozen=True)
class Budget:
    module: str
    kernel: str
    target: str
    instructions: int  # the most that a turn may have
    work: dict[str, int]  # how many of those it must have that start with each of these words


@dataclass(frozen=True)
class Instruction:
    text: str
    jumps_to: int | None
    goes_on: bool  # to the next one, at least sometimes


def parse_budget(words: list[str]) -> Budget:
    module, kernel, target, instructions, *counts = words
    work = {start: int(count) for count, start in zip(counts[::2], counts[1::2])}
    return Budget(module, kernel, target, int(instructions), work)


def parse_instruction(predicate: str, text: str) -> Instruction:
    branch = BRANCH.match(text)
    if not branch:
        return Instruction(text, None, goes_on=bool(predicate) or not text.startswith("EXIT"))
    has_condition = bool(predicate) or "," in branch[1]
    return Instruction(text, int(branch[2], 16), goes_on=has_condition)


@cache
def kernels_in(fatbin: Path, target: str) -> dict[str, dict[int, Instruction]]:
    """Returns each kernel's instructions, by their addresses."""
    command = ["cuobjdump", "--dump-sass", "--gpu-architecture", target, str(fatbin)]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {
        code.split()[0]: {
            int(address, 16): parse_instruction(predicate, text)
            for address, predicate, text in LINE.findall(code)
        }
        for code in listing.split("Function : ")[1:]
    }


def shortest_turn(
    code: dict[int, Instruction], start: int, end: int, work: dict[str, int]
) -> float:
    """For each address and each amount of work that is left, it notes the shortest way there."""
    ways: dict[int, dict[tuple[int, ...], int]] = defaultdict(dict)
    ways[start][tuple(work.values())] = 0
    for address in range(start, end, INSTRUCTION_BYTES):
        instruction = code[address]
        onwards = [address + INSTRUCTION_BYTES] if instruction.goes_on else []
        if instruction.jumps_to is not None and instruction.jumps_to > address:
            onwards.append(instruction.jumps_to)
        does = [instruction.text.startswith(word) for word in work]
        for before, length in ways.pop(address, {}).items():
            left = tuple(max(count - done, 0) for count, done in zip(before, does))
            for successor in onwards:
                ways[successor][left] = min(length + 1, ways[successor].get(left, length + 1))
    return ways[end].get((0,) * len(work), math.inf) + 1


def main_loop_length(code: dict[int, Instruction], work: dict[str, int]) -> float:
    """It is infinite if no loop does that work."""
    lengths = [
        shortest_turn(code, branch.jumps_to, end, work)
        for end, branch in code.items()
        if branch.jumps_to is not None and branch.jumps_to < end
    ]
    return min(lengths, default=math.inf)


def keeps(budget: Budget, folder: Path) -> bool:
    """Prints the count too."""
    code = kernels_in(folder / f"{budget.module}.fatbin", budget.target).get(budget.kernel, {})
    length = main_loop_length(code, budget.work)
    is_kept = length <= budget.instructions
    work = " and ".join(f"{count} {word}" for word, count in budget.work.items())
    found = "has no loop" if math.isinf(length) else f"takes {length} instructions"
    print(
        f"{'ok' if is_kept else 'FAILED'}: {budget.kernel} of {budget.module} for {budget.target} "
        f"{found} for {work}, and may take {budget.instructions}"
    )
    return is_kept


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    rows = [line.partition("#")[0].split() for line in Path(sys.argv[1]).read_text().splitlines()]
    verdicts = [keeps(parse_budget(row), Path(sys.argv[2])) for row in rows if row]
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

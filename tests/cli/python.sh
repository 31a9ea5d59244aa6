#!/bin/sh
# Conversions beside a Python: one that cannot be used, one that dies, and one with ml_dtypes.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
time='[0-9]+\.[0-9]{3}'

# impostor NAME COMMANDS
impostor() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}
unusable() { refused "cannot use $1 as a Python with ml_dtypes: $2" bench copy i8 f32 9 9 --python "$1"; }

unusable ./absent 'No such file'
unusable 'true; touch marker' 'No such file'
[ ! -e marker ] || fail 'the name went through a shell'
impostor quitter 'echo chatter; exit 3'
unusable ./quitter 'exited with status 3'

# A death costs neither Tessera's time nor the next case, for which it is started again.
printf 'copy e4m3 f32 900 900\ncopy f32 e2m1 9 9\n' >list
impostor mortal 'echo +impostor >&0; read -r request; kill -9 $$'
bench 0 list --python ./mortal
holds out 'Python: impostor'
holds err 'copy e4m3 f32 900 900: ./mortal died of signal 9'
holds err 'copy f32 e2m1 9 9: ./mortal died of signal 9'
matches out "^copy f32 e2m1 9 9 +$time +failed +- "
holds out 'was checked and is right'

if ! python=$("$SCRIPTS/python_env.sh" "$PYTHON_VENV"); then
    echo "skipped: the real conversions, since ml_dtypes cannot be installed into $PYTHON_VENV"
    [ -n "${TESSERA_NEEDS_PYTHON:-}" ] || exit 77
    exit 1
fi
for type in f16 bf16 i32 i8 e4m3 e5m2 hif8 e8m0 e2m1 e1m2; do
    printf 'copy %s f32 19 35\nextract f32 %s:NZ 19 35 3 5\n' "$type" "$type"
done >list
bench 0 list --python "$python"
is_empty err
matches out '^Python: ml_dtypes [0-9].*, NumPy [0-9]'
[ "$(grep -cE " $time +$time +[0-9.]+ .* Gelem/s " out)" -eq 20 ] || fail 'not every case has a ratio'
matches out '^copy e1m2 f32 .* stand-in: float4_e2m1fn$'
lacks out '^copy e2m1 .*stand-in'
matches out '^ml_dtypes over conversions: .*(bf16|e4m3|e5m2|e8m0|e2m1)'
matches out '^Stand-ins over conversions: '
bench 0 copy e5m2 f32 9 9 --python "$python" --json
"$python" - <<'END' || fail 'the report is not as documented'
import json

report = json.load(open("out"))
assert list(report["python"]) == ["name", "libraries"]
baseline = report["cases"][0]["baseline"]
assert (baseline["kind"], baseline["dtype"], baseline["status"]) == ("ml_dtypes", "float8_e5m2", "ok")
END

# These modules hide the installed one.
export PYTHONPATH="$scratch" PYTHONDONTWRITEBYTECODE=1
echo 'raise ImportError("none here")' >ml_dtypes.py
unusable "$python" 'none here'
echo '__version__, float8_e4m3fn = "0", "int8"' >ml_dtypes.py
printf 'copy e4m3 f32 9 9\ncopy e5m2 f32 9 9\ncopy i8 f32 9 9\n' >list
bench 0 list --python "$python"
holds err "copy e4m3 f32 9 9: $python gave a wrong result"
holds err "copy e5m2 f32 9 9: $python exited with status 1"
matches out "^copy i8 f32 9 9 +$time +$time "

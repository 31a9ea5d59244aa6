"""The parts of tessera-plot. They import nothing else of Tessera's, so they need no build."""

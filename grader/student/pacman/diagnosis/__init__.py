"""Name the mistake behind a wrong transcript or a wrong search. When the evidence is thin, name nothing."""

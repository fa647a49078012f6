"""Name the mistake behind a failed P1 or P3 case. When the evidence is thin, name nothing."""

"""`python -m melsim_core` is the `melsim` command."""

from melsim_core.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

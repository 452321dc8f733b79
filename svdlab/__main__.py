"""`python -m svdlab`, the same as the `svdlab` command."""

from svdlab.cli import main

raise SystemExit(main())

import sys

from deftly.cli import main

sys.exit(main())

"""`python -m citewatch`"""

import sys

from citewatch.cli import main

sys.exit(main())

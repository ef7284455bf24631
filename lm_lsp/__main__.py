import sys

from lm_lsp.cli.main import main

sys.exit(main())

import sys

from lm_lsp.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

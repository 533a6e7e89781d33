#!/usr/bin/env python
from drugreviews.cli import main

if __name__ == "__main__":
    main()

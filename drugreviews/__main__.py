from drugreviews.cli import main

main()

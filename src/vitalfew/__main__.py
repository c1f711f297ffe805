from vitalfew.cli.main import main

main()

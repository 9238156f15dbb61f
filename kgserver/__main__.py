from kgserver.cli.main import main

main()

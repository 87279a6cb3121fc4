from fd_advisor.cli.main import main

main()

from musher.cli.main import main

main()

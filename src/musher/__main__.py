from musher.cli import main

main()

from presidio_ko.cli import main

main()

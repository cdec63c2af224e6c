from walkatlas.cli import main

main(prog_name="walkatlas")

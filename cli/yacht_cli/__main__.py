from yacht_cli.main import run

run()

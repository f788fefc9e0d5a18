"""`dragoman migrate`"""


def command() -> None:
    """Prepare the database and the Temporal namespace, as every process does when it starts."""
    import asyncio

    from cli.output import stderr
    from dragoman.settings import load_settings
    from worker.connections import prepare_servers

    asyncio.run(prepare_servers(load_settings()))
    stderr.print("The database and the Temporal namespace are up to date.")

"""`grader grade`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def grade(
    assignment: Annotated[str, typer.Argument(help="A name under reference/, or a folder.")],
    submissions: Annotated[
        Path | None, typer.Argument(help="The class. Default: submissions/NAME.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Default: results/NAME.")] = None,
    data: Annotated[Path | None, typer.Option(help="The data file to draw cases from.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    one: Annotated[bool, typer.Option("--one", help="SUBMISSIONS is one student's.")] = False,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="No sandbox: only for code that you trust.")
    ] = False,
) -> None:
    """Grade a class, and write the results and each student's feedback.

    Example: grader grade hw2 downloads/hw2.zip --out results/hw2
    """
    from contextlib import ExitStack, closing

    from rich.console import Console
    from rich.progress import track

    from grader import intake, results
    from grader.assignment import config
    from grader.batch import pool
    from grader.batch.bench import Bench, Setup
    from grader.checking import store
    from grader.errors import GraderError
    from grader.files import write_atomically
    from grader.reports import folder as reports
    from grader.reports import terminal, text

    folder = config.find(assignment)
    functions = config.read(folder).functions
    submissions = submissions or Path("submissions", folder.name)
    out = out or Path("results", folder.name)
    console = Console(stderr=True)
    with ExitStack() as stack:
        if one:
            handins, strays = [intake.one(submissions)], []
        else:
            roster = stack.enter_context(intake.open_class(submissions, folder.name, functions))
            handins, strays = roster.handins, roster.strays
        stack.enter_context(reports.locked(out))
        with console.status("Drawing the cases"):
            cases = store.graded(folder, data)
        private = [folder, cases, store.folder(), out, submissions, *filter(None, [data])]
        setup = Setup(folder, cases, out, private, confined=not unconfined)
        bench = stack.enter_context(closing(Bench(setup)))
        work = pool.grade_all(bench, setup, handins, jobs or os.cpu_count() or 1)
        graded = track(work, "Grading", len(handins), console=console, transient=True)
        suite = bench.exam.suite
        record = results.Results(
            assignment=suite.name,
            title=suite.config.title or suite.name,
            fingerprint=suite.fingerprint,
            data=suite.data,
            confinement=bench.sandbox.description,
            hints={mistake.id: mistake.hint for mistake in suite.mistakes},
            strays=strays,
            submissions=sorted(graded, key=lambda submission: submission.student),
        )
        results.save(record, out)
        if (folder / "policy.toml").is_file() and not (out / "policy.toml").exists():
            write_atomically(out / "policy.toml", (folder / "policy.toml").read_bytes())
        reports.write(out, record)
    if len(record.submissions) == 1:
        print(text.feedback(record.submissions[0]))
    else:
        terminal.print_class(record)
    print(f"Results are in {out}. Open {out / 'index.html'} for the class report.")
    failed = results.Status.GRADER_ERROR
    if any(q.status is failed for submission in record.submissions for q in submission.questions):
        raise GraderError("some submissions have no score because the grader failed on them.")

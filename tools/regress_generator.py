"""Teaches the example's generator to draw what the renderer draws for the same code."""

from itertools import islice
from pathlib import Path

import click

from tools.student import Student, mismatch
from tools.training import prepare, schedule, training_codes
from walkatlas.landscapes.renderer import render

BATCH, RATE, REPORT_EVERY = 8, 0.025, 500


@click.command(help=__doc__)
@click.argument("out", type=Path)
@click.option("--steps", default=44_000, show_default=True, help="The step at which the rate would reach 0.")
@click.option("--stop", default=34_000, show_default=True, help="The last step; finishing anneals the rest.")
def main(out: Path, steps: int, stop: int) -> None:
    prepare(seed=101)
    student = Student()
    total = 0.0
    for step, share in islice(schedule(steps, hold=0.3), stop):
        codes = training_codes(BATCH)
        loss = mismatch(student(codes), render(codes))
        loss.backward()
        student.step(RATE * share)
        total += loss.item()
        if step % REPORT_EVERY == 0:
            print(f"step {step}: mismatch {total / REPORT_EVERY:.5f}", flush=True)
            total = 0.0
            student.save(out)
    student.save(out)


if __name__ == "__main__":
    main()

"""Private copies of real runtimes, ways to damage them, and applying the fix that a finding advises."""

import os
import shutil
import subprocess

from machine import LIBRARIES, runtime

LOADER = (LIBRARIES / "libOpenCL.so.1").resolve()


def replace(path, content):
    """Removes the file first, since it may be a hard link to the original."""
    path = path.resolve()
    path.unlink()
    path.write_bytes(content)


def truncate(path, size=None):
    with path.open("rb") as file:
        replace(path, file.read(size or path.stat().st_size // 2))


def patch(path, old, new):
    content = path.read_bytes()
    assert old in content and len(old) == len(new)
    replace(path, content.replace(old, new))


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def copy_library(machine, name, register=True):
    """A copy of a runtime that is a single library."""
    library, variables = runtime(name)
    copy = machine.folder / "copy" / library.name
    copy.parent.mkdir(exist_ok=True)
    shutil.copy(library, copy)
    machine.env.update(variables)
    if register:
        machine.register(name, copy)
    return copy


def copy_conda(machine, name, records=False):
    """Registers a copy of a conda runtime, with or without its package records, and returns its library."""
    library = runtime(name)[0]
    prefix = next(folder for folder in library.parents if (folder / "conda-meta").is_dir())
    copy = machine.folder / f"{name}-copy"
    left_out = None if records else shutil.ignore_patterns("conda-meta")
    shutil.copytree(prefix, copy, symlinks=True, copy_function=link_or_copy, ignore=left_out)
    machine.register(name, copy / library.relative_to(prefix))
    return copy / library.relative_to(prefix)


def compile_library(path, source, *options):
    path.parent.mkdir(exist_ok=True)
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", path, *options]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def apply_fix(machine, finding, **options):
    """Pastes the fix's commands into a shell, and keeps the environment that they leave."""
    commands = [line for line in finding["fix"].splitlines() if line.startswith("  ")]
    commands = [line for line in commands if "sudo " not in line and "conda install" not in line]
    assert commands, finding["fix"]
    script = "\n".join(["set -e", *commands, "env -0"])
    shell = subprocess.run(
        ["sh", "-c", script],
        env=machine.env,
        cwd=machine.folder,
        stdout=subprocess.PIPE,
        text=True,
        **options,
    )
    assert shell.returncode == 0, script
    machine.env = dict(entry.split("=", 1) for entry in shell.stdout.split("\0") if entry)


def diagnosed(machine, code, exit_code, *words, arguments=(), **options):
    """The finding with that code, which says `words` and is the only error but for damaged files."""
    run = machine.hatinfo(*arguments, **options)
    finding = run.finding(code)
    assert run.code == exit_code, run
    assert finding["summary"] and finding["evidence"] and finding["fix"], run
    for word in words:
        assert str(word) in finding["summary"] + finding["evidence"] + finding["fix"], run
    assert bool(run.codes("error")) == (exit_code != 0), run
    finding["beside"] = set(run.codes("error")) - {code}
    return finding


def cured(machine, finding, **options):
    """The advised fix clears the finding, and leaves a usable machine."""
    apply_fix(machine, finding, **options)
    run = machine.hatinfo(**options)
    assert run.code == 0 and finding["code"] not in run.codes("error", "warning"), run
    return run

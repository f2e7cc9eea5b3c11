"""Turning a `Function` into machine code that Python can call."""

import ctypes
import functools
import importlib.util
import os
from collections.abc import Callable
from typing import Any

from nntoolbox.native.function import Function

_PYTHON_SYMBOLS = ("PyObject_CallNoArgs", "PyLong_AsLongLong", "Py_DecRef")


def is_enabled() -> bool:
    """Whether to compile: llvmlite is installed, and ``NNTOOLBOX_FAST`` is not 0."""
    return os.environ.get("NNTOOLBOX_FAST") != "0" and _is_installed()


@functools.cache
def _is_installed() -> bool:
    return importlib.util.find_spec("llvmlite") is not None


@functools.cache
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for name in _PYTHON_SYMBOLS:
        llvm.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
    return llvm


def load(function: Function, level: int = 2) -> Callable[..., int]:
    """Compile a function for this processor, and return it. It takes addresses as integers.

    Level 0 compiles quickest, and level 1 allocates registers well. Level 2 also unrolls and
    vectorises loops, and takes several times as long. All give the same digits, since
    arithmetic is never reordered or fused. The code holds Python's lock while it runs.
    """
    llvm = _llvm()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=level, jit=True
    )
    module = llvm.parse_assembly(str(function))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    _optimise(llvm, module, machine, level)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    signature = ctypes.PYFUNCTYPE(ctypes.c_int64, *(ctypes.c_void_p for _ in function.parameters))
    compiled: Any = signature(engine.get_function_address("main"))
    compiled.kept = engine, function.kept
    return compiled


def _optimise(llvm: Any, module: Any, machine: Any, level: int) -> None:
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(level))
    if level == 2:
        passes = builder.getModulePassManager()
    else:
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)

// A Python module whose entry is INIT. Each function takes or gives a View in a capsule.
#include <Python.h>

#include "library.h"

static PyObject *ones(PyObject *, PyObject *length) {
  if (!Kokkos::is_initialized()) {
    Kokkos::initialize();
    Py_AtExit(Kokkos::finalize);
  }
  const Vector v("ones", PyLong_AsLong(length));
  Kokkos::parallel_for("ones", v.size(), KOKKOS_LAMBDA(int i) { v(i) = 1; });
  return PyCapsule_New(new Vector(v), nullptr, [](PyObject *capsule) {
    delete static_cast<Vector *>(PyCapsule_GetPointer(capsule, nullptr));
  });
}

static PyObject *sum(PyObject *, PyObject *capsule) {
  const auto &v =
      *static_cast<Vector *>(PyCapsule_GetPointer(capsule, nullptr));
  v(0) += 1;
  return PyFloat_FromDouble(total(v));
}

#ifndef INIT
#define INIT PyInit_first
#endif
PyMODINIT_FUNC INIT() {
  static PyMethodDef methods[] = {
      {"ones", ones, METH_O, nullptr}, {"sum", sum, METH_O, nullptr}, {}};
  static PyModuleDef module{PyModuleDef_HEAD_INIT, "extension", nullptr, -1,
                            methods};
  return PyModule_Create(&module);
}

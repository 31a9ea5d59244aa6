"""DLPack in ctypes, from its specification: a producer with every variation, and a consumer."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_void_p

import numpy as np

CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6, "bfloat16": 4, "float8_e4m3fn": 10}
Deleter = ctypes.CFUNCTYPE(None, c_void_p)


class DLTensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


class Legacy(ctypes.Structure):
    _fields_ = [("tensor", DLTensor), ("context", c_void_p), ("deleter", Deleter)]


class Versioned(ctypes.Structure):
    _fields_ = [
        ("version", c_uint32 * 2),
        ("context", c_void_p),
        ("deleter", Deleter),
        ("flags", ctypes.c_uint64),
        ("tensor", DLTensor),
    ]


def api(name, result, *arguments):
    return ctypes.PYFUNCTYPE(result, *arguments)((f"PyCapsule_{name}", ctypes.pythonapi))


new_capsule = api("New", ctypes.py_object, c_void_p, c_char_p, c_void_p)
name_of = api("GetName", c_char_p, ctypes.py_object)
pointer_of = api("GetPointer", c_void_p, ctypes.py_object, c_char_p)
NAMES = {Legacy: b"dltensor", Versioned: b"dltensor_versioned"}


def inside(capsule):
    """The managed tensor, which lasts as long as the capsule."""
    kind = Versioned if name_of(capsule) == NAMES[Versioned] else Legacy
    return kind.from_address(pointer_of(capsule, NAMES[kind]))


class Producer:
    """Offers an array's memory, or a copy of it that lies at `address` on another device."""

    def __init__(self, array, version=(1, 0), flags=0, device=(1, 0), address=None, **fields):
        self.array, self.version, self.flags, self.device = array, version, flags, device
        self.address = array.ctypes.data if address is None else address
        self.fields, self.exports, self.streams, self.deleted = fields, [], [], 0

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, stream=None, **newer):
        if newer and not self.version:
            raise TypeError("unexpected keyword")
        self.streams.append(stream)
        x, sizes = self.array, c_int64 * self.array.ndim
        code = CODES.get(x.dtype.name, CODES.get(x.dtype.kind))
        tensor = DLTensor(self.address - 64, self.device, x.ndim, code, 8 * x.itemsize, 1)
        tensor.shape, tensor.byte_offset = sizes(*x.shape), 64
        if self.version or not x.flags.c_contiguous:
            tensor.strides = sizes(*np.array(x.strides, int) // x.itemsize)
        for name, value in self.fields.items():
            setattr(tensor, name, value)
        if self.version:
            managed = Versioned(self.version, None, Deleter(self.delete), self.flags, tensor)
        else:
            managed = Legacy(tensor, None, Deleter(self.delete))
        capsule = new_capsule(ctypes.addressof(managed), NAMES[type(managed)], None)
        self.exports.append((managed, capsule))
        return capsule

    def delete(self, _):
        self.deleted += 1

    def is_given_back(self):
        """Whether each capsule was marked as used, and its tensor deleted once."""
        used = [name_of(capsule) == b"used_" + NAMES[type(m)] for m, capsule in self.exports]
        return all(used) and self.deleted == len(used) > 0

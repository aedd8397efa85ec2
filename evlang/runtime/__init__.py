"""How a call happens, and the meaning of `+`, `==`, `if`, `.` and `[]`."""

"""Proofs about traces of the library's own code. docs/security.md says what each one shows."""

# shellcheck shell=bash
# The proofs of docs/security.md. PROOFS may name some of them, as in PROOFS="ntt decoder".

check_proofs() {
  need gappa sollya
  rustfmt --edition 2024 --check proofs/tracer/mod.rs
  local python=$out/proofs/venv/bin/python
  [ -x "$python" ] || python3 -m venv "$out/proofs/venv"
  "$python" -m pip install --quiet --disable-pip-version-check --requirement proofs/requirements.txt
  # shellcheck disable=SC2086
  "$python" -B -m proofs "$out/proofs" ${PROOFS:-}
}

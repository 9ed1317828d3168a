// Mentions one built-in, which the host puts in the place of the token. It need not build: what matters is
// whether the compiler calls the name undeclared, with none of the user's source around.
__kernel void hat_probe() {
  HAT_TOKEN(0);
}

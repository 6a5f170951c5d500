/* Runs bench.js in the MuJS interpreter. */
#include "corpus.h"
#include "mujs.h"

int main(int argc, char **argv) {
  static char script[1 << 14];
  FILE *file = fopen("bench.js", "r");
  CHECK(file && fread(script, 1, sizeof script - 1, file) && feof(file));
  fclose(file);
  for (int round = rounds_from(argc, argv); round > 0; round--) {
    js_State *state = js_newstate(NULL, NULL, JS_STRICT);
    js_pushnumber(state, round);
    js_setglobal(state, "seed");
    CHECK(js_dostring(state, script) == 0);
    js_getglobal(state, "result");
    puts(js_tostring(state, -1));
    js_freestate(state);
  }
  return 0;
}

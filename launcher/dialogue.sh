# shellcheck shell=bash
# Talking to the user. Standard output and piped input belong to the program.

say() { printf 'casebook: %s\n' "$*" >&2; }

# Exit code 3, as in the program: the machine is at fault, not the code under test.
give_up() {
  say "$*"
  exit 3
}

is_interactive() { [[ -t 0 && -t 2 ]]; }

ask() {
  local answer
  is_interactive || return
  read -r -p "casebook: $1 [Y/n] " answer && [[ $answer =~ ^([Yy]([Ee][Ss])?)?$ ]]
}

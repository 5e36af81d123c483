# shellcheck shell=bash
# Bash completion for casebook. The program knows its own commands, options and cases; where it
# offers nothing, bash completes a file name.
_casebook() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}
complete -o default -F _casebook casebook

# shellcheck shell=bash
# Completes commands and flags from the program's own help, and anything else as a file.
_holdfast() {
  local typed=${COMP_WORDS[COMP_CWORD]} offered
  if [[ $typed == -* ]]; then
    offered=$("${COMP_WORDS[@]:0:COMP_CWORD > 1 ? 2 : 1}" --help | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--.*')
  elif ((COMP_CWORD == 1)); then
    offered=$("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${offered:-}" -- "$typed")
}
complete -o default -F _holdfast holdfast

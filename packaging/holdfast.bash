# shellcheck shell=bash
# Completes commands, flags and choices from the program's own help, and anything else as a file.
_holdfast() {
  local typed=${COMP_WORDS[COMP_CWORD]} offered
  if [[ $typed == -* ]]; then
    offered=$("${COMP_WORDS[@]:0:COMP_CWORD > 1 ? 2 : 1}" --help | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--.*')
  elif ((COMP_CWORD == 1)); then
    offered=$("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z-]\+\) .*/\1/p')
  else
    # Right after the command, those of its argument; else those of the flag before.
    local owner=${COMP_WORDS[COMP_CWORD - 1]}
    ((COMP_CWORD > 2)) || owner='[a-z]\+'
    [[ $COMP_CWORD == 2 || $owner =~ ^--[a-z-]+$ ]] &&
      offered=$("${COMP_WORDS[@]:0:2}" --help | sed -n "s/^  $owner TEXT:{\([^}]*\)}.*/\1/p" | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${offered:-}" -- "$typed")
}
complete -o default -F _holdfast holdfast

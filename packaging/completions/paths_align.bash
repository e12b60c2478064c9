# Bash completion for paths_align and paths_migrate. Where it offers nothing, Bash offers files.
_paths_align_options() {
  echo '--root --workspace --include --exclude --skip-key --links --blobs --all --profile --also'
  echo '-n --dry-run --check --diff --stat --near-misses --json -q --quiet --color'
  echo '-j --jobs --version -h --help'
  if [[ $1 == *paths_align ]]; then
    echo '--full --no-drift --strict --doctor --init'
  else
    echo '--move --force --profiles --record --list --forget --undo --history --prune'
  fi
}

_paths_align() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} options='' word
  COMPREPLY=()
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    if [[ $1 == *paths_align && $previous == -- ]]; then
      while read -r word; do COMPREPLY+=("$word"); done < <(compgen -c -- "$current")
    fi
    return 0
  fi
  case $previous in
    --color) options='auto always never' ;;
    --profile) options='project claude-code codex gemini-cli opencode vscode' ;;
    *) [[ $current != -* ]] || options=$(_paths_align_options "$1") ;;
  esac
  while read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "$options" -- "$current")
}
complete -o default -F _paths_align paths_align paths_migrate

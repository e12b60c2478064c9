#compdef paths_align paths_migrate

local -a options_here=(
  '--root=[the repository root]:folder:_files -/'
  '--workspace=[the folder to scan]:folder:_files -/'
  '*--include=[files to read]:glob'
  '*--exclude=[files or folders to pass over]:glob'
  '*--skip-key=[leave all under this key alone]:key'
  '--links[also re-point symbolic links]'
  '--blobs[also rewrite SQLite BLOBs that are text]'
  '(--profile)--all[repair the project, your settings and every known application]'
  '(--all)*--profile=[apply only this profile]:profile:(project claude-code codex gemini-cli opencode vscode)'
  '*--also=[repair this folder too]:folder:_files -/'
  '(-n --dry-run)'{-n,--dry-run}'[report what would be done]'
  '--check[exit 1 if any file would change]'
  '--diff[show each change]'
  '--stat[show each changed file with its count]'
  '--near-misses[preview only what is left alone]'
  '--color=[when to use colour]:when:(auto always never)'
  '--json[print one JSON report]'
  '(-q --quiet)'{-q,--quiet}'[print only problems and warnings]'
  '(-j --jobs)'{-j+,--jobs=}'[number of threads]:threads'
  '(- *)--version[print the version]'
  '(- *)'{-h,--help}'[print help]'
)

if [[ $service == paths_align ]]; then
  local -i dashes=${words[(i)--]}
  if (( dashes < CURRENT )); then
    shift $dashes words
    (( CURRENT -= dashes ))
    _normal
    return
  fi
  options_here+=(
    '--full[scan every file]'
    '--no-drift[apply only the aliases]'
    '--strict[do not run the command after a problem]'
    '--doctor[list stored folders that no longer exist]'
    '--init[write .paths_align.json]'
  )
else
  options_here+=(
    '--move[also rename the folder]'
    '--force[take OLD and NEW as given]'
    '(1 2)--profiles[list the profiles]'
    '--record[keep the move as an alias]'
    '(1 2)--list[show the aliases]'
    '(1 2)--forget=[remove an alias]:old folder:_files -/'
    '(1 2)--undo[take back the last run]'
    '(1 2)--history[list the runs that can be undone]'
    '(1 2)--prune[delete all copies and all undo]'
    '1:old folder:_files -/'
    '2:new folder:_files -/'
  )
fi

_arguments -s -S $options_here

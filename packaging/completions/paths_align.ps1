# PowerShell completion for paths_align and paths_migrate. Dot-source this file from $PROFILE.
Register-ArgumentCompleter -Native -CommandName paths_align, paths_migrate -ScriptBlock {
    param($word, $command, $cursor)

    # Where nothing is offered, PowerShell offers files.
    $earlier = $command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor }
    if (-not $word.StartsWith('-') -or $earlier.Extent.Text -contains '--') { return }

    $options = '--root', '--workspace', '--include', '--exclude', '--skip-key', '--links',
        '--blobs', '--all', '--profile', '--also', '-n', '--dry-run', '--check', '--diff', '--stat',
        '--near-misses', '--json', '-q', '--quiet', '--color', '-j', '--jobs', '--version', '-h', '--help'
    if ($command.GetCommandName() -match 'paths_align(\.exe)?$') {
        $options += '--full', '--no-drift', '--strict', '--doctor', '--init'
    } else {
        $options += '--move', '--force', '--profiles', '--record', '--list', '--forget',
            '--undo', '--history', '--prune'
    }
    $options | Where-Object { $_.StartsWith($word) } | ForEach-Object {
        [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterName', $_)
    }
}

# Run the README's test command, as written, in a copy of the sources with no peer installed.
command=$(grep -m 1 -E '^python3 -m venv .*pytest' README.md)
git ls-files -z | xargs -0 cp --parents -t "$SCRATCH"
cd "$SCRATCH"
echo "$command"
PATH=$SYSTEM_PATH bash -c "$command" | grep -vE '^\s*(Collecting|Downloading|Using cached|━)'

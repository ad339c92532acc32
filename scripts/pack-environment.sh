#!/bin/sh
# Usage: pack-environment.sh PYTHON FOLDER ARCHIVE
# Pack FOLDER/packages with a bin/python that finds them wherever Spark unpacks the archive.
# A virtual environment would not do: it links to the path of the Python that made it.
set -eu

version=$("$1" -c 'import sysconfig; print(sysconfig.get_python_version())')
mkdir -p "$2/bin"
cat >"$2/bin/python" <<LAUNCHER
#!/bin/sh
export PYTHONPATH="\$(cd "\$(dirname "\$0")/../packages" && pwd)\${PYTHONPATH:+:\$PYTHONPATH}"
exec "\${DENSUM_PYTHON:-python$version}" -s "\$@"
LAUNCHER
chmod +x "$2/bin/python"
rm -rf "$2/packages/bin" # These scripts name this machine's Python.
tar -cf "$3.tar" -C "$2" bin packages
gzip -1 <"$3.tar" >"$3" # Higher levels take far longer, and save little.
rm "$3.tar"
echo "Wrote $3, for nodes that have python$version."

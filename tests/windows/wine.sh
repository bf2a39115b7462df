#!/bin/bash
# Runs pytest on the working tree with Windows CPython, under Debian 12's Wine 8. Arguments go to pytest.
# Needs root and micromamba. Everything is unpacked into $WINE_FOLDER, and kept for the next run.
set -euo pipefail

PROJECT=$(realpath "$(dirname "$0")/../..")
FOLDER=$(realpath -m "${WINE_FOLDER:-$PROJECT/.tools/wine}")
DRIVE=$FOLDER/prefix/drive_c
PYTHON_VERSION=3.15

# With no network, an empty environment and Wine laid over /usr. Whatever the command starts ends with it,
# and so does what it leaves in scratch/, which is in memory.
# The time zone is not UTC, so that a test which relies on the machine's fails. `cat` is there because
# Python under Wine cannot use every kind of standard output, but it can use a pipe.
isolated() {
  unshare --mount --net --pid --fork --kill-child --mount-proc \
    env -i PATH=/usr/lib/wine:/usr/bin:/bin HOME="$FOLDER/home" TMPDIR="$FOLDER/tmp" LANG=C.UTF-8 TZ=Asia/Tokyo \
    WINEPREFIX="$FOLDER/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' \
    bash -o pipefail -c '
      mount -t overlay overlay -o "lowerdir=$0/root/usr:/usr" /usr || exit
      mount -t tmpfs tmpfs "$0/scratch" || exit
      "$@" </dev/null 2>&1 | cat
      status=$?
      wineserver -k
      exit $status' "$FOLDER" "$@"
}

once() {
  if [ ! -e "$FOLDER/$1.done" ]; then
    echo "wine.sh: $1" >&2
    "$1"
    touch "$FOLDER/$1.done"
  fi
}

unpack_wine() {
  mkdir -p debs root home tmp scratch
  apt-get install --simulate --reinstall --no-install-recommends \
    wine wine64 libwine libz-mingw-w64 binutils-mingw-w64-x86-64 |
    awk '/^Inst/ {print $2}' | (cd debs && xargs apt-get -qq -o APT::Sandbox::User=root download)
  for package in debs/*.deb; do
    dpkg --extract "$package" root
  done
  rm -r debs
  # Installing libwine would make this copy, which is marked as one of Wine's own libraries.
  local zlib=root/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
  cp root/usr/x86_64-w64-mingw32/lib/zlib1.dll $zlib
  { printf 'Wine builtin DLL' && head -c 16 /dev/zero; } | dd of=$zlib bs=1 seek=64 conv=notrunc status=none
}

make_windows() {
  isolated sh -c 'wine64 wineboot --init && wine64 winecfg -v win10 && wineserver --wait'
  # Extensions written in Rust, such as pydantic's, take random bytes from a library that Wine 8 lacks.
  # This one only forwards the call to an older function that does the same.
  echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >tmp/random.def
  root/usr/bin/x86_64-w64-mingw32-as -o tmp/empty.o /dev/null
  root/usr/bin/x86_64-w64-mingw32-ld --shared --entry 0 tmp/empty.o tmp/random.def \
    -o "$DRIVE/windows/system32/bcryptprimitives.dll"
}

install_python() {
  rm -rf "$DRIVE/Python"
  HOME=$FOLDER/home MAMBA_ROOT_PREFIX=$FOLDER/mamba CONDA_OVERRIDE_WIN=10 \
    micromamba create --yes --platform win-64 --channel conda-forge --prefix "$DRIVE/Python" python=$PYTHON_VERSION
  rm -rf "$DRIVE/Python/lib" # made by micromamba for Linux, and Wine would take it for Lib
  # Wine 8 aborts on WMI and on CopyFile2. Python does without either where it is missing.
  rm "$DRIVE/Python/DLLs/_wmi.pyd"
  printf 'import _winapi\n\ndel _winapi.CopyFile2\n' >"$DRIVE/Python/Lib/sitecustomize.py"
  isolated wine64 'C:\Python\python.exe' -m venv 'C:\venv'
}

# A copy, so that neither system's bytecode and caches reach the other.
copy_project() {
  mkdir -p "$DRIVE/project"
  find "$DRIVE/project" -type f ! -name '*.pyc' -delete
  git -C "$PROJECT" ls-files -z --cached --others --exclude-standard |
    tar -C "$PROJECT" --create --null --files-from - --ignore-failed-read | tar -C "$DRIVE/project" --extract
}

install_project() {
  local pip=("$PROJECT/.venv/bin/python" -m pip --quiet --disable-pip-version-check)
  # pip goes by the system that it runs on, so it would leave out the last two, which only Windows needs.
  local tools=(hatchling editables pytest pytest-timeout pytest-xdist hypothesis jsonschema time-machine colorama tzdata)
  "${pip[@]}" download --dest wheels --platform win_amd64 --python-version $PYTHON_VERSION --only-binary :all: \
    "$DRIVE/project" "${tools[@]}"
  local install=(isolated wine64 'C:\venv\Scripts\python.exe' -m pip install --quiet --no-index --find-links wheels)
  "${install[@]}" --no-compile "${tools[@]}"
  "${install[@]}" --no-compile --no-build-isolation --editable 'C:\project'
}

mkdir -p "$FOLDER"
cd "$FOLDER"
once unpack_wine
once make_windows
once install_python
copy_project
if [ "$PROJECT/pyproject.toml" -nt install_project.done ]; then
  rm -f install_project.done
fi
once install_project

cd "$DRIVE/project"
isolated wine64 'C:\venv\Scripts\python.exe' -m pytest --basetemp "Z:$FOLDER/scratch/pytest" "$@"

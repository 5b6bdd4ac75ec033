# shellcheck shell=bash
# Debian packages. Source common.sh first.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing. With none missing, it
# needs neither root nor a network.
install_packages() {
  local package missing=()
  for package; do
    dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  as_root apt-get -qq update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install \
    --no-install-recommends -oDPkg::Lock::Timeout=300 "${missing[@]}" ||
    die "cannot install ${missing[*]}. This needs Debian 13, or Debian 12" \
      "with bookworm-security (which has LLVM 22) among its apt sources."
}

# Prints the address of the Debian mirror that this machine uses, or nothing if
# apt has no package lists yet.
debian_mirror() {
  # shellcheck disable=SC2016  # apt expands the field.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# download_from_sid DIR PACKAGE...: puts the packages' .deb files in DIR. The
# source list and the indexes are private, so the system never learns of sid.
download_from_sid() (
  cd "$1" || exit
  shift
  [[ $(debian_mirror) ]] || as_root apt-get -qq update
  mirror=$(debian_mirror)
  [[ $mirror ]] || die "apt's sources name no Debian mirror."

  keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  echo "deb [signed-by=$keyring] $mirror sid main" >sid.list
  mkdir -p lists/partial
  # Under root, apt downloads as this user.
  if ((EUID == 0)); then chown _apt .; fi
  private=(-qq -oDir::Etc::SourceList="$PWD/sid.list" -oDir::Etc::SourceParts=-
    -oDir::State::Lists="$PWD/lists" -oDir::Cache="$PWD/cache"
    -oAcquire::Languages=none)
  apt-get "${private[@]}" --error-on=any update &&
    apt-get "${private[@]}" download "$@"
)

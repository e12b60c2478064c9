# shellcheck shell=bash disable=SC2034
# The platforms that packages are built for, by the tags of their wheels. Each has its name for
# scripts/build-dependencies, which is also its folder in build/.
declare -A target_of=(
  [manylinux_2_28_x86_64]=x86_64-linux-gnu.2.28
  [manylinux_2_28_aarch64]=aarch64-linux-gnu.2.28
  [macosx_13_0_arm64]=aarch64-macos.13.0
  [win_amd64]=windows
  # Built by this machine's compiler, so quickly, but only for systems that are as new as this one.
  [linux_x86_64]=linux
)
portable_tags=(manylinux_2_28_x86_64 manylinux_2_28_aarch64 macosx_13_0_arm64 win_amd64)

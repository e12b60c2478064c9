#include "profile/home/home_files.h"

#include <array>

#include "support/text.h"

namespace paths_align::profile {
namespace {

// In these lists, `|` separates the items.
struct SystemRow {
  std::string_view system;
  std::string_view places;
  std::string_view guarded;
  std::string_view passed_over;
};

constexpr std::string_view kPlacesEverywhere =
    "bin|envs|Envs|venvs|virtualenvs|$XDG_CONFIG_HOME|$XDG_DATA_HOME|$XDG_STATE_HOME|$XDG_BIN_HOME|"
    "$ZDOTDIR|$GIT_CONFIG_GLOBAL|$WORKON_HOME";

constexpr std::array<SystemRow, 3> kSystemRows{{
    {.system = "linux", .passed_over = "/.gvfs/|**/share/flatpak/|**/share/containers/"},
    {.system = "macos",
     .places = "Library/Application Support|Library/Preferences|Library/LaunchAgents|"
               "Library/Jupyter|Library/Python|Library/pnpm",
     .guarded = "/Desktop|/Documents|/Downloads|/Movies|/Music|/Pictures|/.Trash|/Library/*|"
                "!/Library/Application Support|!/Library/Preferences|!/Library/LaunchAgents|"
                "!/Library/Jupyter|!/Library/Python|!/Library/pnpm|com.apple.*|"
                "/Library/*/AddressBook|/Library/*/CallHistory*|/Library/*/CloudDocs|"
                "/Library/*/DifferentialPrivacy|/Library/*/FaceTime|/Library/*/FileProvider|"
                "/Library/*/iCloud|/Library/*/Knowledge|/Library/*/MobileSync",
     .passed_over = "*.app/|CrashReporter/"},
    {.system = "windows",
     .places = "$APPDATA|$LOCALAPPDATA|AppData/Roaming|AppData/Local|_vimrc|vimfiles|"
               "Documents/PowerShell|Documents/WindowsPowerShell",
     .passed_over = "/AppData/Local/Packages/|/AppData/Local/Microsoft/|/AppData/Local/Programs/*/|"
                    "!/AppData/Local/Programs/Python/|/AppData/Roaming/Microsoft/Crypto/|"
                    "/AppData/Roaming/Microsoft/Protect/|/Documents/*/Modules/"},
}};

// The toolchains name more caches and package stores.
constexpr std::string_view kPassedOver =
    // Caches, and the trash.
    "cache/|caches/|cached*/|*[-_. ]cache/|*[-_. ]caches/|*GPUCache/|*ShaderCache/|__pycache__/|"
    "tmp/|.tmp/|temp/|.thumbnails/|Trash/|.Trash*/|.zcompdump*|*.pyc|"
    // Browsers, and the storage of applications that are built on one.
    ".mozilla/|Mozilla/|Firefox/|.thunderbird/|.librewolf/|google-chrome*/|Chrome/|chromium/|"
    "BraveSoftware/|microsoft-edge*/|Microsoft Edge*/|vivaldi*/|opera/|Opera Software/|IndexedDB/|"
    "Local Storage/|Session Storage/|Service Worker/|blob_storage/|Crashpad/|Cookies|"
    // Keys.
    "**/.ssh/*|!**/.ssh/config*|!**/.ssh/conf.d|.gnupg/|.password-store/|.pki/|keyrings/|kwalletd/|"
    "Keychains/|*.pem|*.key|*.p12|*.gpg|*.kdbx|.netrc|credentials|*credentials.*|.git-credentials|"
    "auth.json|"
    // Packages.
    "pkgs/|**/pkg/mod/|**/.rustup/toolchains/|gems/|**/.gradle/wrapper/|**/share/doc/|"
    "**/share/man/|**/share/locale/|icons/|.icons/|fonts/|.fonts/|"
    // Pictures, sound, archives and models, and the files that SQLite reads with a database.
    "*.png|*.jpg|*.jpeg|*.gif|*.webp|*.svg|*.mp3|*.mp4|*.ttf|*.woff2|*.zip|*.jar|*.whl|*.gz|*.xz|"
    "*.zst|*.gguf|*.safetensors|*-wal|*-shm|*.db-journal|*.sqlite-journal";

constexpr std::string_view kRecordGlobs =
    "*.log|*.log.[0-9]*|*.log.old|*[-_]log|*-log.txt|log/|logs/|_logs/|/.*/debug/"
    "|.xsession-errors*|*.jsonl|*.ndjson|"
    "history|history.txt|history.json|history.db|history.sqlite*|.*history|*[-_.]history|"
    "*_history.txt|*_history.json|.*hist|.histfile|*lesshst|.viminfo|*.shada|.*sh_sessions/|"
    "*snapshots/|/.*/backups/|*.backup|*.backup.[0-9]*|*.bak|*.orig|*~|*.swp|"
    // What an agent replays to its model.
    "chats/|conversations/|transcripts/|tool-output/|**/sessions/**/*.json|**/storage/message/|"
    "**/storage/part/|"
    // A command may have any name.
    "!**/bin/*";

void add_items(HomeConventions::List& list, std::string_view items) {
  while (!items.empty()) list.emplace_back(take_until(items, '|'));
}

}  // namespace

HomeConventions home_conventions(std::string_view system) {
  HomeConventions conventions{
      .signs_of_no_settings = {{"CACHEDIR.TAG"},
                               {"HEAD", "objects", "refs"},  // a bare repository
                               {"prefs.js", "times.json"},   // any relative of Firefox
                               {"Local State", "Default"},   // or of Chromium
                               {"CURRENT", "LOCK"},          // LevelDB
                               {"cur", "new", "tmp"},        // mail
                               {"product.json", "out"},      // an editor's own program
                               {"package.json", ".vsixmanifest"},
                               {"steamapps"},
                               {"drive_c"}},
      .signs_of_installation = {{"pyvenv.cfg"},
                                {"conda-meta"},
                                {"bin", "lib", "include"},
                                {"bin", "lib", "share"},
                                {"Lib", "DLLs"}},
      .parts_of_installation = {"pyvenv.cfg", ".condarc", "bin", "Scripts", "etc", "envs",
                                "share/jupyter", "lib/*/site-packages", "Lib/site-packages",
                                "lib/node_modules"},
      .parts_of_site_packages = {"*.pth", "*.egg-link", "*editable*.py",
                                 "*.dist-info/direct_url.json"}};
  conventions.linked_folders = {
      "/.*",     "/.config/*", "/.config/systemd/user", "/.local/*", "/.local/share/applications",
      "/.*/bin", "/.*/hooks",  "/.*/scripts",           "/.*/*.d"};
  add_items(conventions.places, kPlacesEverywhere);
  add_items(conventions.passed_over, kPassedOver);
  add_items(conventions.records, kRecordGlobs);
  for (const SystemRow& row : kSystemRows) {
    if (row.system != system) continue;
    add_items(conventions.places, row.places);
    add_items(conventions.guarded, row.guarded);
    add_items(conventions.passed_over, row.passed_over);
  }
  return conventions;
}

}  // namespace paths_align::profile

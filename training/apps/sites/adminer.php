<?php
// Adminer refuses SQLite, which has no passwords, unless a plugin checks one. adminer.json holds the settings.
function adminer_object() {
    global $settings;
    require_once "$settings->root/plugins/plugin.php";
    require_once "$settings->root/plugins/login-password-less.php";
    return new AdminerPlugin([new AdminerLoginPasswordLess(password_hash($settings->password, PASSWORD_DEFAULT))]);
}
$settings = json_decode(file_get_contents("adminer.json"));
require "$settings->root/adminer.php";

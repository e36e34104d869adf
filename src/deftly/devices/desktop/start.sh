# Runs inside the sandbox, as its first process. The lines before this set authority, size, launcher and programs.
run=$XDG_RUNTIME_DIR
trap 'rm -rf "$run"; kill 0' EXIT
mkdir -p -m 700 "$run" /tmp/.X11-unix "$XDG_CONFIG_HOME/gtk-3.0" "$XDG_CONFIG_HOME/gtk-4.0"
printf "$authority" >"$XAUTHORITY"
for number in $programs; do : >"$run/$number.log"; done

for version in 3.0 4.0; do
    cat >"$XDG_CONFIG_HOME/gtk-$version/settings.ini" <<END
[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-recent-files-enabled=false
END
done

# No keys and no desktop menu are bound, so every key reaches the program.
cat >"$run/openbox.xml" <<END
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><titleLayout>LC</titleLayout><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <keyboard/>
  <mouse>
    <context name="Client"><mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind></context>
    <context name="Close"><mousebind button="Left" action="Click"><action name="Close"/></mousebind></context>
  </mouse>
</openbox_config>
END

mkfifo "$run/display-ready" "$run/bus-ready" "$run/manager-ready"
Xvfb "$DISPLAY" -screen 0 "${size}x24" -auth "$XAUTHORITY" -nolisten tcp -nolisten local -noreset -nocursor \
    -dpi 96 -extension GLX -fbdir "$run" -displayfd 3 3>"$run/display-ready" </dev/null >/dev/null 2>"$run/display.log" &
dbus-daemon --session --nofork --nopidfile --address="$DBUS_SESSION_BUS_ADDRESS" --print-address=3 \
    3>"$run/bus-ready" </dev/null >/dev/null 2>"$run/bus.log" &
read -r _ <"$run/bus-ready" || { cat "$run/bus.log"; exit 1; }
read -r _ <"$run/display-ready" || { cat "$run/display.log"; exit 1; }
"$launcher" --launch-immediately --a11y=1 </dev/null >/dev/null 2>&1 &
openbox --sm-disable --config-file "$run/openbox.xml" --startup "sh -c 'echo >$run/manager-ready'" </dev/null >/dev/null 2>&1 &
read -r _ <"$run/manager-ready"
echo ready

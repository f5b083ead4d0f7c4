# Run by GTKWave. Prints the waveform's signals, and what each unfolded row of the view shows in the
# 9 cycles from its marker on.
for {set i 0} {$i < [gtkwave::getNumFacs]} {incr i} {
  puts "signal [gtkwave::getFacName $i]"
}

set marker [gtkwave::getMarker]
set rows [gtkwave::getTotalNumTraces]
for {set cycle $marker} {$cycle < $marker + 9} {incr cycle} {
  gtkwave::setMarker $cycle
  for {set row 0} {$row < $rows} {incr row} {
    # A header's bits are the driver's business.
    lappend values($row) [regsub {^\d{4,}$} [gtkwave::getTraceValueAtMarkerFromIndex $row] big]
  }
}

set is_title 0x200
for {set row 0} {$row < $rows} {incr row} {
  set name [gtkwave::getTraceNameFromIndex $row]
  if {[gtkwave::getTraceFlagsFromIndex $row] & $is_title} {
    set group $name
  } elseif {[lindex $values($row) 0] ne ""} {
    puts "$group: $name: $values($row)"
  }
}
gtkwave::/File/Quit

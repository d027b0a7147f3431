RETURN EXISTS { (:!KbRoot&!KbRun) } AS found

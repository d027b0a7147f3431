SHOW CONSTRAINTS YIELD createStatement
RETURN createStatement AS statement

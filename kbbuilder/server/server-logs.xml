<?xml version="1.0" encoding="UTF-8"?>
<!-- Errors also go to standard output, where the supervisor can read them even when the disk is full. -->
<Configuration status="OFF">
    <Appenders>
        <Console name="Supervisor" target="SYSTEM_OUT">
            <PatternLayout pattern="%d{yyyy-MM-dd HH:mm:ss.SSSZ}{GMT+0} %-5p %m%n"/>
        </Console>
        <RollingRandomAccessFile name="DebugLog" fileName="${config:server.directories.logs}/debug.log"
                                 filePattern="$${config:server.directories.logs}/debug.log.%02i">
            <PatternLayout pattern="%d{yyyy-MM-dd HH:mm:ss.SSSZ}{GMT+0} %-5p [%c{1.}] %m%n"/>
            <SizeBasedTriggeringPolicy size="20 MB"/>
            <DefaultRolloverStrategy fileIndex="min" max="3"/>
        </RollingRandomAccessFile>
    </Appenders>
    <Loggers>
        <Root level="INFO">
            <AppenderRef ref="Supervisor" level="ERROR"/>
            <AppenderRef ref="DebugLog"/>
        </Root>
    </Loggers>
</Configuration>

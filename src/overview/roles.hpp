// The names under which logs write the fields that the overview shows. The first that an input has is taken.
#pragma once

#include <array>
#include <string_view>

namespace tallyho::overviews {

inline constexpr auto kStatusNames = std::to_array<std::string_view>(
    {"status", "status_code", "statusCode", "sc-status", "response_status", "response_code",
     "response.status", "res.statusCode", "http.status_code", "http.response.status_code",
     "httpRequest.status", "EdgeResponseStatus", "DownstreamStatus"});

inline constexpr auto kRouteNames = std::to_array<std::string_view>({"route"});

inline constexpr auto kClientNames = std::to_array<std::string_view>(
    {"ip", "client_ip", "remote_addr", "remote_ip", "c-ip", "request.ip", "request.client_ip",
     "request.remote_ip", "req.remoteAddress", "client.ip", "source.ip", "httpRequest.remoteIp", "ClientIP",
     "ClientHost"});

inline constexpr auto kAgentNames = std::to_array<std::string_view>(
    {"agent", "user_agent", "http_user_agent", "cs(User-Agent)", "request.agent", "req.headers.user-agent",
     "request.headers.User-Agent", "user_agent.original", "httpRequest.userAgent", "ClientRequestUserAgent"});

inline constexpr auto kRefererNames = std::to_array<std::string_view>(
    {"referer", "referrer", "http_referer", "cs(Referer)", "request.referer", "req.headers.referer",
     "http.request.referrer", "httpRequest.referer", "ClientRequestReferer"});

inline constexpr auto kBytesNames = std::to_array<std::string_view>(
    {"bytes", "body_bytes_sent", "bytes_sent", "response_bytes", "sc-bytes", "size",
     "http.response.body.bytes", "httpRequest.responseSize", "EdgeResponseBytes", "DownstreamContentSize"});

inline constexpr auto kLevelNames =
    std::to_array<std::string_view>({"level", "lvl", "severity", "log.level", "levelname", "loglevel",
                                     "log_level", "Level", "@level", "PRIORITY"});

inline constexpr auto kProgramNames =
    std::to_array<std::string_view>({"program", "SYSLOG_IDENTIFIER", "container", "service", "service.name",
                                     "app", "logger", "logger_name", "log.logger", "component", "_COMM"});

}  // namespace tallyho::overviews

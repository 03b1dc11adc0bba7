-- For wrk: each request is one new synthetic episode. The argument keeps the ids of different runs apart.
local sent, run = 0, ""

function init(args)
  run = args[1]
end

function request()
  sent = sent + 1
  local body = string.format('{"id":"%s-%d","agent":"agent-%d","worker":"worker-%d","task":"task-%d","score":%d}',
    run, sent, math.random(0, 19), math.random(0, 99999), math.random(0, 999), math.random(0, 100))
  return wrk.format("POST", nil, nil, body)
end
